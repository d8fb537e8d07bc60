; proofcheck obligation, which holds if this is unsat: the upper bound on xi_r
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
(define-fun t12 () Int (* x11 (- 1)))
(declare-const x13 Int) ; '#action'
(define-fun t14 () Bool (<= (+ (- 1) x0 t5) 0))
(define-fun t15 () Bool (and t14 (= (+ t10 x13) 0)))
(define-fun t16 () Bool (and t14 (= (+ t12 x13) 0)))
(define-fun t17 () Bool (<= (+ (ite t15 (* x2 (- 2.0)) 0.0) (ite t16 (* x2 2.0) 0.0)) 0.0))
(define-fun t18 () Bool (not t17))
(assert (and (and (<= (+ 2 t1) 0) (< t3 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and (and t6 t7) (and t7 (< (+ (- 1) t1 x4) 0) t6) (and (and (<= (* x8 (- 1)) 0) (< (+ (- 1) x8) 0)) (and (<= t10 0) (< (+ (- 2) x9) 0)) (and (<= t12 0) (< (+ (- 2) x11) 0)))) (and (<= (* x13 (- 1)) 0) (< (+ (- 2) x13) 0)))) (<= (+ (ite (and t15 t17) x2 0.0) (ite (and t15 t18) t3 0.0) (ite (and t16 t17) t3 0.0) (ite (and t16 t18) x2 0.0) t3) 0.0)))))
(check-sat)
