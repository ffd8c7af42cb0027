//! Runs the Rust snippets of the README and of every page under `docs/` as doctests.

macro_rules! pages {
    ($($(#[$needs:meta])? $module:ident: $path:literal,)*) => {
        $(
            #[cfg(all(doctest, feature = "formats"))]
            $(#[$needs])?
            #[doc = include_str!(concat!("../", $path))]
            mod $module {}
        )*
        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "README.md",
    #[cfg(feature = "store")]
    guide: "docs/guide.md",
    planning: "docs/planning.md",
    learning: "docs/learning.md",
    search: "docs/search.md",
    agent: "docs/agent.md",
    embedding: "docs/embedding.md",
    // `goap-bevy` runs this one, so that this crate never builds Bevy.
    #[cfg(false)]
    bevy: "docs/bevy.md",
    file_format: "docs/file-format.md",
    #[cfg(feature = "store")]
    memory: "docs/memory.md",
    pddl: "docs/pddl.md",
    #[cfg(feature = "tasks")]
    tasks: "docs/tasks.md",
    #[cfg(feature = "sim")]
    simulation: "docs/simulation.md",
    cli: "docs/cli.md",
    report: "docs/report.md",
    protocol: "docs/protocol.md",
    limits: "docs/limits.md",
    performance: "docs/performance.md",
    comparison: "docs/comparison.md",
}

#[test]
fn every_page_is_tested_and_linked() -> std::io::Result<()> {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs"))? {
        let page = format!("docs/{}", entry?.file_name().display());
        if std::path::Path::new(&page).extension().is_some_and(|extension| extension == "md") {
            assert!(PAGES.contains(&page.as_str()), "list {page} in src/manual.rs");
            assert!(include_str!("../README.md").contains(&page), "link {page} in README.md");
        }
    }
    Ok(())
}
