; proofcheck obligation, which holds if this is unsat: the sizes and the start
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (<= (+ 1 t1) 0))))
(check-sat)
