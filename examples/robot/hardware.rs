//! A simulated robot and building. A real one has drivers here.

use goap_kit::ActionRef;

const PLACES: [&str; 5] = ["pharmacy", "ramp", "ward", "isolation", "tray"];
const PARCELS: [&str; 3] = ["insulin", "saline", "vaccine"];

const LIFT_STICKS: f64 = 0.9;
const GRIPPER_MISSES: f64 = 0.2;
const TAG_IS_MISREAD: f64 = 0.1;
/// A parcel's place is believed once its tag is read there this many times in a row.
const AGREEING_READS: u32 = 3;

struct Parcel {
    name: &'static str,
    place: String,
    believed: String,
    last_read: String,
    streak: u32,
}

struct Motion {
    kind: String,
    arguments: Vec<String>,
    seconds_left: f64,
}

pub struct Hardware {
    room: String,
    parcels: [Parcel; 3],
    motion: Option<Motion>,
    luck: fastrand::Rng,
}

impl Hardware {
    pub fn new(seed: u64) -> Self {
        let parcels = PARCELS.map(|name| {
            let [place, believed, last_read] = ["pharmacy"; 3].map(String::from);
            Parcel { name, place, believed, last_read, streak: 0 }
        });
        Self {
            room: "pharmacy".into(),
            parcels,
            motion: None,
            luck: fastrand::Rng::with_seed(seed),
        }
    }

    /// A lift that sticks never says so: only a timeout ends the wait.
    pub fn start(&mut self, action: ActionRef<'_>) {
        let sticks = action.schema() == "ride-lift" && self.luck.f64() < LIFT_STICKS;
        self.motion = Some(Motion {
            kind: action.schema().into(),
            arguments: action.arguments().to_vec(),
            seconds_left: if sticks { f64::INFINITY } else { action.cost() },
        });
    }

    pub fn stop(&mut self) {
        self.motion = None;
    }

    /// Lets a second pass, and says whether a motion has just ended. The gripper cannot feel
    /// whether it caught anything.
    pub fn advance(&mut self) -> bool {
        self.motion.iter_mut().for_each(|motion| motion.seconds_left -= 1.0);
        let Some(done) = self.motion.take_if(|motion| motion.seconds_left <= 0.0) else {
            return false;
        };
        let (what, place) = (&done.arguments[0], &done.arguments[1]);
        match (done.kind.as_str(), self.parcels.iter_mut().find(|parcel| parcel.name == what)) {
            ("load", Some(_)) if self.luck.f64() < GRIPPER_MISSES => {}
            ("load", Some(parcel)) => parcel.place = "tray".into(),
            (_, Some(parcel)) => parcel.place.clone_from(place),
            (_, None) => self.room.clone_from(place),
        }
        true
    }

    /// Reads the sensors, as PDDL atoms. Filtering out the noise makes them lag the world.
    pub fn read(&mut self) -> Vec<(String, bool)> {
        let rooms = PLACES.into_iter().filter(|&place| place != "tray");
        let mut atoms: Vec<_> =
            rooms.map(|room| (format!("(robot-in {room})"), room == self.room)).collect();
        for Parcel { name, place, believed, last_read, streak } in &mut self.parcels {
            let is_misread = self.luck.f64() < TAG_IS_MISREAD;
            let read = if is_misread { PLACES[self.luck.usize(..PLACES.len())] } else { place };
            *streak = if read == last_read { *streak + 1 } else { 1 };
            read.clone_into(last_read);
            if *streak >= AGREEING_READS {
                read.clone_into(believed);
            }
            atoms.extend(PLACES.map(|at| (format!("(parcel-in {name} {at})"), at == believed)));
        }
        atoms
    }

    /// Where the parcels really are.
    pub fn parcels(&self) -> [&str; 3] {
        self.parcels.each_ref().map(|parcel| parcel.place.as_str())
    }
}
