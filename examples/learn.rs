//! A robot delivers parcels, and nobody has told it that the lift is out of order. It fails,
//! learns, and changes its plan.

use std::error::Error;

use goap_kit::prelude::*;

/// The world, of which the robot sees only the outcomes.
fn works(action: &str) -> bool {
    action != "ride_lift"
}

fn main() -> Result<(), Box<dyn Error>> {
    let Problem { domain, start, goal, .. } = Problem::from_toml(include_str!("courier.toml"))?;
    let mut learner = Learner::default();
    let context = Context::new().with("building", "east wing");

    for trip in 1..=20 {
        let now = Time::from_ticks(trip * 600);
        let costs = learner.multipliers(&domain, &context, now);
        let answer = goal.query(&start).multipliers(&costs).plan()?;
        let plan = answer.plan().ok_or_else(|| answer.to_string())?;
        println!("Trip {trip}: {} (cost {:.1})", plan.names().join(" → "), plan.cost());

        let mut case = Case::new(now, context.clone());
        let failed = plan.steps().map(|step| step.action).find(|action| {
            let worked = works(action.name());
            case.attempts.push(Attempt::new(action.name(), worked));
            !worked
        });
        learner.record(&case);

        let Some(action) = failed else {
            println!("        delivered");
            return Ok(());
        };
        let multiplier = learner.multipliers(&domain, &context, now).get(action.id());
        if multiplier > 1.0 {
            println!("        {action} failed, and now counts for {multiplier:.1}× its cost");
        } else {
            println!("        {action} failed, which could be bad luck");
        }
    }
    Err("the parcel was never delivered".into())
}
