; proofcheck obligation, which holds if this is unsat: a table from above
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(define-fun t3 () Real (* x2 (- 1.0)))
(declare-const x4 Int) ; '#h'
(define-fun t5 () Int (* x4 (- 1)))
(define-fun t6 () Bool (<= t5 0))
(define-fun t7 () Bool (< (+ t1 x4) 0))
(declare-const x8 Int) ; '#secret'
(declare-const x9 Int) ; '#member'
(define-fun t10 () Int (* x9 (- 1)))
(declare-const x11 Int) ; "#member'"
(declare-const x12 Int) ; '#action'
(define-fun t13 () Bool (and (<= (* x12 (- 1)) 0) (< (+ (- 2) x12) 0)))
(define-fun t14 () Bool (<= (+ (- 1) x0 t5) 0))
(define-fun t15 () Bool (= (+ t10 x12) 0))
(define-fun t16 () Real (ite (< (+ 1 t1 x4) 0) x2 0.0))
(define-fun t17 () Bool (<= (+ t16 t3) 0.0))
(assert (and (and (<= (+ 2 t1) 0) (< t3 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and t6 t7) (and t7 (< (+ (- 1) t1 x4) 0) t6) (and (and (<= (* x8 (- 1)) 0) (< (+ (- 1) x8) 0)) (and (<= t10 0) (< (+ (- 2) x9) 0)) (and (<= (* x11 (- 1)) 0) (< (+ (- 2) x11) 0))))) (and (or (not (and t13 (and t14 t15))) (<= t16 0.0)) (or (not (and t13 (and t14 (not t15)))) t17) (or (not (and t13 (not t14))) t17))))))
(check-sat)
