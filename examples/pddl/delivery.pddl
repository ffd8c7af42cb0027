; The door from the store straight to the dock is shut.
(define (problem delivery)
  (:domain warehouse)
  (:objects store hall dock - room tea - crate)
  (:init
    (robot-in store) (crate-in tea store) (empty)
    (open store hall) (open hall dock)
    (= (distance store hall) 4) (= (distance hall dock) 5) (= (distance store dock) 3))
  (:goal (crate-in tea dock)))
