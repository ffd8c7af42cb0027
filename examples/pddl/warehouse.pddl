; A robot carries crates between rooms, through doors that only people open.
(define (domain warehouse)
  (:requirements :typing :durative-actions :numeric-fluents)
  (:types room crate)
  (:predicates
    (robot-in ?r - room) (crate-in ?c - crate ?r - room) (holding ?c - crate) (empty)
    (open ?from ?to - room))
  (:functions (distance ?from ?to - room))

  (:durative-action move
    :parameters (?from ?to - room)
    :duration (= ?duration (distance ?from ?to))
    :condition (and (at start (robot-in ?from)) (over all (open ?from ?to)))
    :effect (and (at start (not (robot-in ?from))) (at end (robot-in ?to))))

  (:action pick
    :parameters (?c - crate ?r - room)
    :precondition (and (robot-in ?r) (crate-in ?c ?r) (empty))
    :effect (and (not (crate-in ?c ?r)) (not (empty)) (holding ?c)))

  (:action drop
    :parameters (?c - crate ?r - room)
    :precondition (and (robot-in ?r) (holding ?c))
    :effect (and (not (holding ?c)) (empty) (crate-in ?c ?r))))
