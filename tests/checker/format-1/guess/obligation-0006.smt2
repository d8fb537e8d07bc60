; proofcheck obligation, which holds if this is unsat: the lower bound on least_reward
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
(assert (and (and (<= (+ 2 t1) 0) (< t3 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and (and (and t6 t7) (and t7 (< (+ (- 1) t1 x4) 0) t6) (and (and (<= (* x8 (- 1)) 0) (< (+ (- 1) x8) 0)) (and (<= t10 0) (< (+ (- 2) x9) 0)) (and (<= (* x11 (- 1)) 0) (< (+ (- 2) x11) 0)))) (and (<= (* x12 (- 1)) 0) (< (+ (- 2) x12) 0))) (and (<= (+ (- 1) x0 t5) 0) (= (+ t10 x12) 0)))) (<= t3 0.0)))))
(check-sat)
