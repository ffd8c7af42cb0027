; The ward is upstairs. The lift is quickest, and the ramp is the long way round.
(define (problem round)
  (:domain hospital)
  (:objects pharmacy ramp ward isolation - room
            insulin saline vaccine - parcel)
  (:init
    (robot-in pharmacy)
    (parcel-in insulin pharmacy) (parcel-in saline pharmacy) (parcel-in vaccine pharmacy)
    (lift pharmacy ward) (lift ward pharmacy)
    (corridor pharmacy ramp) (= (seconds pharmacy ramp) 15)
    (corridor ramp pharmacy) (= (seconds ramp pharmacy) 15)
    (corridor ramp ward) (= (seconds ramp ward) 25)
    (corridor ward ramp) (= (seconds ward ramp) 20)
    (airlock ward isolation)
    (corridor isolation ward) (= (seconds isolation ward) 10))
  (:goal (and (parcel-in insulin ward) (parcel-in saline ward) (parcel-in vaccine isolation)))
  (:metric minimize (total-cost)))
