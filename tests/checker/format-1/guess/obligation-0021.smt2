; proofcheck obligation, which holds if this is unsat: the lower bound on strong_alpha
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(define-fun t3 () Real (* x2 (- 1.0)))
(declare-const x4 Int) ; '#h'
(define-fun t5 () Int (+ 1 t1 x4))
(define-fun t6 () Int (* x4 (- 1)))
(define-fun t7 () Bool (< t5 0))
(define-fun t8 () Bool (<= (+ (- 1) x0 t6) 0))
(define-fun t9 () Bool (and t7 t8))
(define-fun t10 () Bool (not t8))
(define-fun t11 () Bool (and t7 t10))
(define-fun t12 () Bool (<= (+ (ite t9 x2 0.0) (ite t11 x2 0.0) (ite t7 t3 0.0) (ite t8 x2 0.0)) 0.0))
(define-fun t13 () Bool (<= (+ (ite t9 t3 0.0) (ite t11 t3 0.0) (ite t7 x2 0.0) (ite t8 t3 0.0)) 0.0))
(define-fun t14 () Bool (not t13))
(define-fun t15 () Bool (not t12))
(define-fun t16 () Bool (<= (+ (ite (and t7 t8 t12) t3 0.0) (ite (and t7 t8 t14) x2 0.0) (ite (and t7 t10 t12) t3 0.0) (ite (and t7 t10 t14) x2 0.0) (ite (and t7 t15) t3 0.0) (ite (and t7 t13) x2 0.0) (ite (and t8 t12) t3 0.0) (ite (and t8 t14) x2 0.0) (ite t12 x2 0.0) (ite t15 x2 0.0) (ite t13 t3 0.0) (ite t14 t3 0.0)) 0.0))
(define-fun t17 () Bool (not t16))
(assert (and (and (<= (+ 2 t1) 0) (< t3 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (= t5 0) (and (< (+ t1 x4) 0) (< (+ (- 1) t1 x4) 0) (<= t6 0)))) (<= (+ (ite (and t7 t8 t12 t16) x2 0.0) (ite (and t7 t8 t14 t17) x2 0.0) (ite (and t7 t10 t12 t16) x2 0.0) (ite (and t7 t10 t14 t17) x2 0.0) (ite (and t7 t15 t16) x2 0.0) (ite (and t7 t13 t17) x2 0.0) (ite (and t8 t12 t16) x2 0.0) (ite (and t8 t14 t17) x2 0.0) (ite (and t12 t16) t3 0.0) (ite (and t15 t16) t3 0.0) (ite (and t13 t17) t3 0.0) (ite (and t14 t17) t3 0.0) x2) 0.0)))))
(check-sat)
