use std::time::{Duration, UNIX_EPOCH};

use goap_kit::agent::Ending;

use crate::{Round, deliver, hardware::Hardware};

fn lift_rides(round: &Round) -> usize {
    round.summary.attempts.iter().filter(|step| step.contains("ride-lift")).count()
}

#[test]
fn a_second_run_plans_better() {
    let (mut rides, mut seconds) = ([0, 0], [0, 0]);
    for seed in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("robot.db");
        // Both runs have the same luck, and share nothing else but the file.
        for run in 0..2 {
            let mut hardware = Hardware::new(seed);
            let began = UNIX_EPOCH + Duration::from_hours(run as u64);
            let round = deliver(&file, began, &mut hardware, |_| Ok(true)).unwrap();
            assert_eq!(round.summary.ending, Ending::Done, "seed {seed}");
            assert_eq!(hardware.parcels(), ["ward", "ward", "isolation"], "seed {seed}");
            rides[run] += lift_rides(&round);
            seconds[run] += round.seconds;
        }
    }
    // The lift is still tried now and then: one run is thin evidence, and it may have been mended.
    assert!(3 * rides[1] < 2 * rides[0], "tries at the lift: {rides:?}");
    assert!(seconds[1] < seconds[0], "simulated seconds: {seconds:?}");
}

#[test]
fn it_stays_out_of_the_isolation_room_if_the_nurse_says_no() {
    let (folder, mut hardware) = (tempfile::tempdir().unwrap(), Hardware::new(1));
    let mut asked = Vec::new();
    let refuse = |step: goap_kit::ActionRef<'_>| {
        asked.push(step.schema().to_owned());
        Ok(false)
    };
    let round =
        deliver(&folder.path().join("robot.db"), UNIX_EPOCH, &mut hardware, refuse).unwrap();
    assert_eq!(asked, ["enter"]);
    assert_eq!(round.summary.ending, Ending::Conceded);
    assert!(!round.summary.attempts.iter().any(|step| step.contains("enter")));
}
