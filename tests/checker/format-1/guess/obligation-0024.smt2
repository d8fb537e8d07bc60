; proofcheck obligation, which holds if this is unsat: a claim
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(declare-const x1 Real) ; 'p'
(declare-const x2 Real) ; '#xi_r'
(declare-const x3 Real) ; '#xi_tr'
(declare-const x4 Real) ; '#weak_alpha'
(declare-const x5 Real) ; '#strong_alpha'
(define-fun t6 () Real (* x5 (- 1.0)))
(declare-const x7 Real) ; '#simulation_gap'
(declare-const x8 Real) ; '#least_reward'
(declare-const x9 Real) ; '#largest_return'
(define-fun t10 () Real (* x9 (- 1.0)))
(declare-const x11 Bool) ; '#linear_realizability'
(assert (and (and (<= (+ 2 (* x0 (- 1))) 0) (< (* x1 (- 1.0)) 0.0) (<= (+ (- 1.0) x1) 0.0)) (not (or (not (and (and (<= (* x2 (- 1.0)) 0.0) (<= (* x3 (- 1.0)) 0.0) (<= (* x4 (- 1.0)) 0.0) (<= t6 0.0) (<= (* x7 (- 1.0)) 0.0) (<= (+ x4 t6) 0.0)) (or (not (<= (* x8 (- 1.0)) 0.0)) (and (<= (+ x5 t10) 0.0) (<= (+ x7 t10) 0.0))) x11)) x11))))
(check-sat)
