; proofcheck obligation, which holds if this is unsat: a claim
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(declare-const x1 Real) ; 'p'
(define-fun t2 () Real (* x1 (- 1.0)))
(declare-const x3 Real) ; '#xi_r'
(define-fun t4 () Real (* x3 (- 1.0)))
(declare-const x5 Real) ; '#xi_tr'
(declare-const x6 Real) ; '#weak_alpha'
(declare-const x7 Real) ; '#strong_alpha'
(define-fun t8 () Real (* x7 (- 1.0)))
(declare-const x9 Real) ; '#simulation_gap'
(declare-const x10 Real) ; '#least_reward'
(declare-const x11 Real) ; '#largest_return'
(define-fun t12 () Real (* x11 (- 1.0)))
(define-fun t13 () Real (+ t2 x3))
(assert (and (and (<= (+ 2 (* x0 (- 1))) 0) (< t2 0.0) (<= (+ (- 1.0) x1) 0.0)) (not (or (not (and (and (<= t4 0.0) (<= (* x5 (- 1.0)) 0.0) (<= (* x6 (- 1.0)) 0.0) (<= t8 0.0) (<= (* x9 (- 1.0)) 0.0) (<= (+ x6 t8) 0.0)) (or (not (<= (* x10 (- 1.0)) 0.0)) (and (<= (+ x7 t12) 0.0) (<= (+ x9 t12) 0.0))) (<= t13 0.0) (<= (+ x1 t4) 0.0))) (= t13 0.0)))))
(check-sat)
