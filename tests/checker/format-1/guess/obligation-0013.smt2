; proofcheck obligation, which holds if this is unsat: a trail goes on
(set-logic QF_LIRA)
(declare-const x0 Int) ; 'H'
(define-fun t1 () Int (* x0 (- 1)))
(declare-const x2 Real) ; 'p'
(declare-const x3 Int) ; '#h'
(define-fun t4 () Int (* x3 (- 1)))
(define-fun t5 () Bool (<= t4 0))
(define-fun t6 () Int (+ 1 t1 x3))
(define-fun t7 () Bool (< (+ t1 x3) 0))
(define-fun t8 () Bool (<= (+ (- 1) x0 t4) 0))
(define-fun t9 () Bool (not t8))
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and t5 (<= t6 0) (and t7 (< (+ (- 1) t1 x3) 0) t5))) (or (= t6 0) (and (or t8 (and t8 t9) (and t9 t8) t9) (and (< t6 0) t7 (<= (+ (- 1) t4) 0))))))))
(check-sat)
