; proofcheck obligation, which holds if this is unsat: a claim
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(declare-const x1 Real) ; 'p'
(define-fun t2 () Real (* x1 (- 1.0)))
(declare-const x3 Real) ; '#xi_r'
(declare-const x4 Real) ; '#xi_tr'
(declare-const x5 Real) ; '#weak_alpha'
(declare-const x6 Real) ; '#strong_alpha'
(define-fun t7 () Real (* x6 (- 1.0)))
(declare-const x8 Real) ; '#simulation_gap'
(declare-const x9 Real) ; '#least_reward'
(declare-const x10 Real) ; '#largest_return'
(define-fun t11 () Real (* x10 (- 1.0)))
(declare-const x12 Real) ; '#quantity 0'
(define-fun t13 () Real (+ t2 x12))
(assert (and (and (<= (+ 2 (* x0 (- 1))) 0) (< t2 0.0) (<= (+ (- 1.0) x1) 0.0)) (not (or (not (and (and (<= (* x3 (- 1.0)) 0.0) (<= (* x4 (- 1.0)) 0.0) (<= (* x5 (- 1.0)) 0.0) (<= t7 0.0) (<= (* x8 (- 1.0)) 0.0) (<= (+ x5 t7) 0.0)) (or (not (<= (* x9 (- 1.0)) 0.0)) (and (<= (+ x6 t11) 0.0) (<= (+ x8 t11) 0.0))) (<= t13 0.0) (<= (+ x1 (* x12 (- 1.0))) 0.0))) (= t13 0.0)))))
(check-sat)
