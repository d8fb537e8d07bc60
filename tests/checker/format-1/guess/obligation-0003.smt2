; proofcheck obligation, which holds if this is unsat: a set is closed
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(declare-const x3 Int) ; '#h'
(define-fun t4 () Int (* x3 (- 1)))
(define-fun t5 () Bool (<= t4 0))
(define-fun t6 () Bool (< (+ t1 x3) 0))
(declare-const x7 Int) ; '#secret'
(declare-const x8 Int) ; '#member'
(define-fun t9 () Int (* x8 (- 1)))
(declare-const x10 Int) ; "#member'"
(declare-const x11 Int) ; '#action'
(define-fun t12 () Bool (< (+ 1 t1 x3) 0))
(define-fun t13 () Bool (<= (+ (- 1) x0 t4) 0))
(define-fun t14 () Bool (= (+ t9 x11) 0))
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and (and (and t5 t6) (and t6 (< (+ (- 1) t1 x3) 0) t5) (and (and (<= (* x7 (- 1)) 0) (< (+ (- 1) x7) 0)) (and (<= t9 0) (< (+ (- 2) x8) 0)) (and (<= (* x10 (- 1)) 0) (< (+ (- 2) x10) 0)))) (and (<= (* x11 (- 1)) 0) (< (+ (- 2) x11) 0))) t12)) (or (not (or (and t13 t14) (and t13 (not t14)) (not t13))) (and t12 t6 (<= (+ (- 1) t4) 0)))))))
(check-sat)
