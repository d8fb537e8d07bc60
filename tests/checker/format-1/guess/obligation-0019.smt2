; proofcheck obligation, which holds if this is unsat: a table from above
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(declare-const x3 Int) ; '#h'
(define-fun t4 () Int (* x3 (- 1)))
(define-fun t5 () Bool (<= t4 0))
(define-fun t6 () Bool (< (+ t1 x3) 0))
(declare-const x7 Int) ; '#secret'
(declare-const x8 Int) ; '#member'
(declare-const x9 Int) ; "#member'"
(declare-const x10 Int) ; '#action'
(define-fun t11 () Bool (<= (+ (- 1) x0 t4) 0))
(define-fun t12 () Bool (and t11 (= x10 0)))
(define-fun t13 () Bool (< (+ 1 t1 x3) 0))
(define-fun t14 () Real (* x2 (/ 1.0 4.0)))
(define-fun t15 () Real (* x2 (/ 1.0 2.0)))
(define-fun t16 () Bool (and t11 (= (+ (- 1) x10) 0)))
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and t5 t6) (and t6 (< (+ (- 1) t1 x3) 0) t5) (and (and (<= (* x7 (- 1)) 0) (< (+ (- 1) x7) 0)) (and (<= (* x8 (- 1)) 0) (< (+ (- 2) x8) 0)) (and (<= (* x9 (- 1)) 0) (< (+ (- 2) x9) 0))))) (or (not (and (<= (* x10 (- 1)) 0) (< (+ (- 2) x10) 0))) (<= (+ (ite (and t12 t13) t14 0.0) (ite t12 t15 0.0) (ite (and (not t12) t13) t14 0.0) (ite (and t13 t16) t14 0.0) (ite (and t13 (not t16)) t14 0.0) (ite t16 t15 0.0) (* x2 (- (/ 1.0 2.0)))) 0.0))))))
(check-sat)
