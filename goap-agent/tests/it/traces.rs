use std::cell::RefCell;

use tracing::{
    Event, Metadata, Subscriber,
    field::Field,
    span::{Attributes, Id, Record},
    subscriber::Interest,
};

use crate::rig::{Rig, failing, trader};

thread_local! {
    static MESSAGES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Global, since a scoped one races with other tests for the call site; it hears one thread only.
struct Listener;

impl Subscriber for Listener {
    fn register_callsite(&self, _: &Metadata<'_>) -> Interest {
        Interest::sometimes()
    }
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        MESSAGES.with_borrow(Option::is_some)
    }
    fn event(&self, event: &Event<'_>) {
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            if field.name() == "message" {
                MESSAGES.with_borrow_mut(|heard| {
                    heard.get_or_insert_default().push(format!("{value:?}"));
                });
            }
        });
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_event_is_traced() {
    tracing::subscriber::set_global_default(Listener).unwrap();
    let mut rig = Rig::new(trader());
    rig.play(|_| true);
    tracing::callsite::rebuild_interest_cache();
    MESSAGES.set(Some(Vec::new()));
    rig.restart().play(failing("bridge", 1));
    assert_eq!(
        MESSAGES.take(),
        Some(rig.events.iter().map(|event| event.why().to_string()).collect())
    );
}

#[test]
fn events_and_summaries_say_what_happened() {
    let mut rig = Rig::new(trader());
    rig.play(failing("bridge", 1));
    let told: Vec<_> = rig.events.iter().map(ToString::to_string).collect();
    assert!(told[0].starts_with("trade: plan [pack → bridge → sell], as this is the cheapest"));
    assert_eq!(told[4], "trade: observe bridge (failure), as the host reported it");
    let summary = "trade: done, as the goal holds: attempts 4, failures 1, cost 7";
    assert_eq!(rig.summary().to_string(), summary);
}
