; proofcheck obligation, which holds if this is unsat: the upper bound on largest_return
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(define-fun t3 () Bool (<= (+ (- 1.0) x2) 0.0))
(declare-const x4 Int) ; '#h'
(define-fun t5 () Bool (<= (* x4 (- 1)) 0))
(define-fun t6 () Bool (< (+ t1 x4) 0))
(declare-const x7 Int) ; '#secret'
(declare-const x8 Int) ; '#member'
(declare-const x9 Int) ; "#member'"
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) t3) (not (or (not (and (and t5 t6) (and t6 (< (+ (- 1) t1 x4) 0) t5) (and (and (<= (* x7 (- 1)) 0) (< (+ (- 1) x7) 0)) (and (<= (* x8 (- 1)) 0) (< (+ (- 2) x8) 0)) (and (<= (* x9 (- 1)) 0) (< (+ (- 2) x9) 0))))) t3))))
(check-sat)
