//! The report: one page, with no scripts and nothing to fetch.

mod chart;
mod comparison;
mod episode;
mod logged;
mod parts;
mod simulated;

pub use logged::log_page;
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use simulated::simulation_page;

use crate::text::short;

struct Section {
    id: &'static str,
    heading: &'static str,
    body: Markup,
}

impl Section {
    fn new(id: &'static str, heading: &'static str, body: Markup) -> Self {
        Self { id, heading, body }
    }
}

const GLOSSARY: [(&str, &str); 5] = [
    ("Episode", "One try at a goal, from the first plan to the end."),
    ("Oracle", "In a simulation, an agent that plans on the true odds: the mark to aim for."),
    (
        "PEI",
        "Planning efficiency, from 0 to 1: what the plan should have taken, over what it is \
         taking.",
    ),
    (
        "FRR",
        "Failure resilience: 1 if each fault was made up within two steps, 0.5 if later, and 0 \
         if the goal was missed.",
    ),
    ("TI", "Traceability, from 1 to 5: how often steps had the effects that the plan predicted."),
];

fn page(title: &str, summary: &Markup, sections: &[Section]) -> String {
    let title = short(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " · goap report" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { h1 { (title) } (summary) }
                nav { @for section in sections { a href={"#" (section.id)} { (section.heading) } } }
                main {
                    @for Section { id, heading, body } in sections
                        { section id=(id) { h2 { (heading) } (body) } }
                }
                footer {
                    dl { @for (term, meaning) in GLOSSARY { dt { (term) } dd { (meaning) } } }
                }
            }
        }
    };
    page.into_string()
}
