; A robot carries parcels round a hospital, one at a time. Costs are seconds.
(define (domain hospital)
  (:requirements :typing :adl :action-costs)
  (:types room - place parcel)
  (:constants tray - place)
  (:predicates
    (robot-in ?r - room)
    (parcel-in ?p - parcel ?where - place)
    (corridor ?a ?b - room)
    (lift ?a ?b - room)
    (airlock ?a ?b - room))
  (:functions (total-cost) (seconds ?a ?b - room))

  (:action drive
    :parameters (?from ?to - room)
    :precondition (and (robot-in ?from) (corridor ?from ?to))
    :effect (and (not (robot-in ?from)) (robot-in ?to)
                 (increase (total-cost) (seconds ?from ?to))))

  (:action ride-lift
    :parameters (?from ?to - room)
    :precondition (and (robot-in ?from) (lift ?from ?to))
    :effect (and (not (robot-in ?from)) (robot-in ?to) (increase (total-cost) 20)))

  (:action enter
    :parameters (?from ?to - room)
    :precondition (and (robot-in ?from) (airlock ?from ?to))
    :effect (and (not (robot-in ?from)) (robot-in ?to) (increase (total-cost) 10)))

  (:action load
    :parameters (?p - parcel ?r - room)
    :precondition (and (robot-in ?r) (parcel-in ?p ?r)
                       (forall (?other - parcel) (not (parcel-in ?other tray))))
    :effect (and (not (parcel-in ?p ?r)) (parcel-in ?p tray) (increase (total-cost) 5)))

  (:action unload
    :parameters (?p - parcel ?r - room)
    :precondition (and (robot-in ?r) (parcel-in ?p tray))
    :effect (and (not (parcel-in ?p tray)) (parcel-in ?p ?r) (increase (total-cost) 5))))
