use super::{Lanes, Techniques};

/// Every setting of the switches that is checked, by name. The first is what users get.
pub fn variants() -> Vec<(&'static str, Techniques)> {
    let on = Techniques::default();
    let at_once = Techniques { patience: false, ..on };
    vec![
        ("all techniques", on),
        ("no relevance", Techniques { relevance: false, ..on }),
        ("no saturation", Techniques { saturation: false, ..on }),
        ("no splitting", Techniques { splitting: false, ..on }),
        ("no tables", Techniques { tables: false, ..on }),
        ("no heuristic", Techniques { heuristic: false, ..on }),
        ("no learned heuristic", Techniques { learned_heuristic: false, ..on }),
        ("no stubborn sets", Techniques { stubborn_sets: false, ..on }),
        ("no lanes", Techniques { lanes: Lanes::None, ..on }),
        ("both lanes at once", at_once),
        ("both lanes at once, with no tables", Techniques { tables: false, ..at_once }),
        ("pattern databases at once", Techniques { lanes: Lanes::Tables, ..at_once }),
        ("LM-cut at once", Techniques { lanes: Lanes::Cuts, ..at_once }),
        // Spelled out, so that a new switch does not compile until it is listed here.
        (
            "no techniques",
            Techniques {
                relevance: false,
                saturation: false,
                splitting: false,
                tables: false,
                heuristic: false,
                learned_heuristic: false,
                stubborn_sets: false,
                lanes: Lanes::None,
                patience: false,
            },
        ),
    ]
}
