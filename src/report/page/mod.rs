//! An answer as HTML: a graph and tables for each frame, and a stepper. The explorer shows the same views.
//!
//! Invariant: a page loads nothing, and a user's text reaches it only through maud's escaping.

mod listing;

use super::instance::{Page, write_findings};
use super::picture::{Drawing, Frame, LEGEND, Scene, Theme};
use super::text::{duration, headline, notices};
use super::{Look, render};
use crate::answer::{Answer, Instance, RelationKind, Status};
use crate::source::{Diagnostic, Sources};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub const SCRIPT: &str = include_str!("view.js");

/// All that comes before the answers. HTML needs no closing tags after them, so they can be streamed.
pub fn opening(title: &str, scripts: Markup) -> Markup {
    html! {
        (DOCTYPE) (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            link rel="icon" href="data:,";
            title { (title) }
            style { (PreEscaped(include_str!("view.css"))) (PreEscaped(Drawing::STYLE)) }
            (scripts)
        }
    }
}

pub fn opening_of_file(title: &str) -> Markup {
    opening(title, html! { script type="module" { (PreEscaped(SCRIPT)) } })
}

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) -> Markup {
    html! { @for diagnostic in diagnostics { pre.diagnostic { (render(diagnostic, sources, Look::PLAIN)) } } }
}

fn tables(instance: &Instance, theme: &Theme, frame: &Frame, before: &Frame) -> Markup {
    let relations = itertools::izip!(&instance.relations, &frame.values, &before.values);
    let relations = relations
        .filter(|(info, ..)| !theme.hidden.contains(&info.key))
        .filter_map(|(info, now, before)| Some((info, now.as_ref()?, before.as_ref()?)));
    html! {
        @for (info, now, before) in relations.filter(|(info, ..)| !matches!(info.kind, RelationKind::Sig { is_one: true, is_subset: false, .. })) {
            table {
                caption { (info.key) }
                @for tuple in now.iter().merge(before.iter()).dedup() {
                    tr.new[!before.contains(tuple)].gone[!now.contains(tuple)] {
                        @for name in tuple.iter().map(|&element| instance.show(element)) { td data-atom=(name) { (name) } }
                    }
                }
                @if now.is_empty() && before.is_empty() { tr { td.faint { "none" } } }
            }
        }
    }
}

fn views(instance: &Instance, theme: &Theme) -> Markup {
    let scene = Scene::new(instance, theme);
    let (drawing, is_series) = (Drawing::new(&scene), scene.frames.len() > 1);
    let mut findings = Vec::new();
    // Writing to memory cannot fail.
    let _ = write_findings(&mut Page(&mut findings), instance);
    html! {
        @if !findings.is_empty() { pre.findings { (String::from_utf8_lossy(&findings).trim_matches('\n')) } }
        nav {
            button data-view="graph" aria-pressed="true" title="G" { "Graph" }
            button data-view="table" aria-pressed="false" title="T" { "Tables" }
            @if is_series {
                button data-step="-1" aria-label="Previous frame" title="←" { "←" }
                button data-step="1" aria-label="Next frame" title="→" { "→" }
                div.stepper data-loop=[scene.loop_start] { (drawing.strip()) }
            }
        }
        @for (index, frame) in scene.frames.iter().enumerate() {
            section.frame hidden[index > 0] data-state=(frame.state) {
                h2 aria-live="polite" { (frame.title) " " span.faint { (frame.notes.join(", ")) } }
                div.graph { (drawing.frame(index)) }
                div.tables { (tables(instance, theme, frame, &scene.frames[index.saturating_sub(1)])) }
            }
        }
        @if is_series { p.faint { (LEGEND) } }
    }
}

pub fn article(answer: &Answer, sources: &Sources, theme: &Theme) -> Markup {
    html! {
        article data-view="graph" {
            h1.failed[answer.status() != Status::AsHoped] { (headline(answer)) }
            p.faint {
                (answer.file)
                @if let Some(scope) = &answer.scope { " · " (scope.bounds().join(", ")) }
                " · " (duration(answer.stats.total()))
            }
            @for notice in notices(answer, sources) { p { (notice) } }
            (diagnostics(&answer.diagnostics, sources))
            @if let Some(instance) = &answer.instance { (views(instance, theme)) }
            @for explanation in &answer.explanations { (listing::marked(explanation, sources)) }
        }
    }
}
