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
(define-fun t11 () Int (* x10 (- 1)))
(declare-const x12 Int) ; '#action'
(define-fun t13 () Bool (< (+ 1 t1 x3) 0))
(define-fun t14 () Bool (<= (+ (- 1) x0 t4) 0))
(define-fun t15 () Bool (= (+ t9 x12) 0))
(define-fun t16 () Bool (and t14 t15))
(define-fun t17 () Bool (= (+ t11 x12) 0))
(define-fun t18 () Bool (and t14 t17))
(define-fun t19 () Bool (and t14 (not t17)))
(define-fun t20 () Bool (not t14))
(define-fun t21 () Bool (and t14 (not t15)))
(assert (and (and (<= (+ 2 t1) 0) (< (* x2 (- 1.0)) 0.0) (<= (+ (- 1.0) x2) 0.0)) (not (or (not (and (and (and (and t5 t6) (and t6 (< (+ (- 1) t1 x3) 0) t5) (and (and (<= (* x7 (- 1)) 0) (< (+ (- 1) x7) 0)) (and (<= t9 0) (< (+ (- 2) x8) 0)) (and (<= t11 0) (< (+ (- 2) x10) 0)))) (and (<= (* x12 (- 1)) 0) (< (+ (- 2) x12) 0))) t13)) (or (not (or (and t16 t18) (and t16 t19) (and t16 t20) (and t21 t18) (and t21 t19) (and t21 t20) (and t20 t18) (and t20 t19) t20)) (and t13 t6 (<= (+ (- 1) t4) 0)))))))
(check-sat)
