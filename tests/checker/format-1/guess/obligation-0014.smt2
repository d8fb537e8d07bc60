; proofcheck obligation, which holds if this is unsat: the lower bound on xi_r
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(define-fun t3 () Real (* x2 (- 1.0)))
(declare-const x4 Int) ; '#h'
(define-fun t5 () Int (* x4 (- 1)))
(define-fun t6 () Bool (<= (+ (- 1) x0 t5) 0))
(define-fun t7 () Bool (<= (ite t6 (* x2 (- 2.0)) 0.0) 0.0))
(assert (and (and (<= (+ 2 t1) 0) (< t3 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (= (+ 1 t1 x4) 0) (and (< (+ t1 x4) 0) (< (+ (- 1) t1 x4) 0) (<= t5 0)))) (<= (+ (ite (and t6 t7) t3 0.0) (ite (and t6 (not t7)) x2 0.0) x2) 0.0)))))
(check-sat)
