//! PowerPoint.

use std::collections::HashMap;

use city_documents::{Reading, Unread};
use roxmltree::Node;

use crate::{
    arrangement::{self, Bounds, Shape},
    drawing::{self, bounds},
    embedded,
    members::Nesting,
    omitted::Omissions,
    package::{Link, Package},
    paint::{Ground, Paint, scene::Scene},
    slides::{self, Slide},
    xml::{Element, is_off},
};

#[derive(Default)]
struct Deck {
    /// Names, by id.
    authors: HashMap<String, String>,
    /// The names of the parts.
    pictures: Vec<String>,
    layouts: HashMap<String, Layout>,
    /// The lines of the charts, diagrams and objects of the slide being read, with their links' ids.
    figures: Vec<(String, Vec<String>)>,
    omissions: Omissions,
    /// What has been drawn on the slide being read.
    scene: Scene,
    edges: Option<Bounds>,
}

/// What a layout and its master give their slides.
#[derive(Clone, Default)]
struct Layout {
    /// Their fixed text.
    lines: Vec<String>,
    /// The index, the role and the place of each placeholder.
    frames: Vec<(Option<String>, String, Bounds)>,
    scene: Scene,
}

pub fn read(
    package: &mut Package,
    main: &str,
    nesting: Nesting,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let links = package.links(main)?;
    let order: Vec<String> = package.with(main, |root| {
        let slides = root.each("sldIdLst").flat_map(|list| list.each("sldId"));
        let ids = slides.flat_map(|slide| slide.attributes());
        // A slide has two attributes named `id`; the one in a namespace is its link.
        let ids = ids.filter(|id| id.name() == "id" && id.namespace().is_some());
        ids.map(|id| id.value().to_owned()).collect()
    })?;
    let (mut deck, pictures) = (Deck::default(), package.pictures());
    pictures.tell(reading, &mut deck.omissions);
    deck.pictures = pictures.found;
    deck.edges = package.with(main, |root| {
        let size = |name| root.child("sldSz")?.get(name)?.parse().ok();
        Some(arrangement::bounds([0.0, 0.0, size("cx")?, size("cy")?]))
    })?;
    for link in links.iter().filter(|it| matches!(it.kind.as_str(), "commentAuthors" | "authors")) {
        let author = |it: Node| Some((it.get("id")?.to_owned(), it.get("name")?.to_owned()));
        package.with(&link.part, |root| deck.authors.extend(root.content().filter_map(author)))?;
    }
    let slides = order.iter().map(|id| {
        let link = links.iter().find(|link| link.id == *id).ok_or(Unread::Damaged)?;
        deck.slide(package, &link.part, nesting, reading)
    });
    slides::add(slides.collect::<Result<_, _>>()?, reading)?;
    deck.omissions.tell(reading);
    Ok(())
}

impl Deck {
    fn slide(
        &mut self,
        package: &mut Package,
        part: &str,
        nesting: Nesting,
        reading: &mut Reading,
    ) -> Result<Slide, Unread> {
        let (links, mut slide) = (package.links(part)?, Slide::default());
        let layout = links.iter().find(|link| link.kind == "slideLayout");
        let layout =
            layout.map(|it| self.layout(package, &it.part)).transpose()?.unwrap_or_default();
        self.figures = drawing::figures(package, &links, &mut self.omissions)?;
        self.figures.extend(embedded::objects(package, &links, nesting, reading));
        let shows_layout = package.with(part, |root| {
            slide.hidden = is_off(root.get("show"));
            slide.lines = self.shapes(root, &layout, is_own);
            !is_off(root.get("showMasterSp"))
        })?;
        slide.lines.extend(self.figures.drain(..).flat_map(|(_, lines)| lines));
        for Link { kind, part, .. } in &links {
            match kind.as_str() {
                "image" => {
                    let index = self.pictures.iter().position(|name| name == part);
                    slide.lines.extend(index.map(|index| format!("[picture {}]", index + 1)));
                }
                "slideLayout" if shows_layout => slide.lines.extend_from_slice(&layout.lines),
                "notesSlide" => {
                    let plain = &Layout::default();
                    slide.notes = package.with(part, |root| self.shapes(root, plain, is_own))?;
                }
                "comments" => slide.comments.extend(package.with(part, |it| self.comments(it))?),
                _ => {}
            }
        }
        Ok(slide)
    }

    fn layout(&mut self, package: &mut Package, part: &str) -> Result<Layout, Unread> {
        if let Some(known) = self.layouts.get(part) {
            return Ok(known.clone());
        }
        let masters = package.links(part)?.into_iter().filter(|link| link.kind == "slideMaster");
        let parts: Vec<_> =
            [part.to_owned()].into_iter().chain(masters.map(|it| it.part)).collect();
        let scene = scene(package, &parts)?;
        let (mut layout, mut shows_text) = (Layout { scene, ..Layout::default() }, true);
        for part in parts {
            package.with(&part, |root| {
                if shows_text {
                    let lines = self.shapes(root, &layout, |role| role.is_none());
                    layout.lines.extend(lines);
                }
                shows_text = !is_off(root.get("showMasterSp"));
                layout.frames.extend(root.within("sp").filter_map(|shape| {
                    let mark = placeholder(shape)?;
                    // A slide's indexes are its layout's, and not the master's.
                    let index = mark.get("idx").filter(|_| root.name() != "sldMaster");
                    Some((index.map(str::to_owned), role(mark).to_owned(), bounds(shape)?))
                }));
            })?;
        }
        self.layouts.insert(part.to_owned(), layout.clone());
        Ok(layout)
    }

    fn shapes(&mut self, slide: Node, layout: &Layout, is_wanted: Wish) -> Vec<String> {
        self.scene.clone_from(&layout.scene);
        self.scene.edges = self.edges.filter(|_| slide.name() != "notes");
        if slide.name() == "sld" {
            self.scene.learn(slide);
        }
        slide.within("spTree").flat_map(|tree| self.group(tree, layout, is_wanted)).collect()
    }

    fn group(&mut self, group: Node, layout: &Layout, is_wanted: Wish) -> Vec<String> {
        let mut shapes = Vec::new();
        for shape in group.content() {
            let shape = match shape.name() {
                "AlternateContent" => {
                    shape.content().flat_map(|it| it.content()).next().unwrap_or(shape)
                }
                _ => shape,
            };
            let mark = placeholder(shape);
            if !is_wanted(mark.map(role)) {
                continue;
            }
            let mut ids = shape.descendants().filter_map(|it| it.get("dm").or(it.get("id")));
            let bounds = bounds(shape).or_else(|| layout.frame(mark?));
            let place = bounds.and_then(|it| drawing::on_slide(shape, it));
            let lines = match ids.find_map(|id| self.figures.iter().position(|it| it.0 == id)) {
                _ if drawing::is_hidden(shape) => drawing::lines(shape, &mut self.omissions),
                _ if shape.name() == "grpSp" => self.group(shape, layout, is_wanted),
                Some(figure) => {
                    self.scene.draw(shape, place);
                    self.figures.remove(figure).1
                }
                None => {
                    let spot = self.scene.draw(shape, place);
                    drawing::lines_at(shape, Some(spot), &mut self.omissions)
                }
            };
            shapes.push(Shape {
                bounds,
                is_title: matches!(mark.map(role), Some("title" | "ctrTitle")),
                lines,
            });
        }
        arrangement::lines(shapes)
    }

    fn comments(&mut self, root: Node) -> Vec<(String, String)> {
        let all = root.descendants().filter(|node| matches!(node.name(), "cm" | "reply"));
        let all = all.map(|comment| {
            let author = comment.get("authorId").and_then(|id| self.authors.get(id)).cloned();
            let text = match comment.child("txBody") {
                Some(body) => drawing::lines(body, &mut self.omissions).join("\n"),
                None => comment.child("text").map(|text| text.words()).unwrap_or_default(),
            };
            (author.unwrap_or_default(), text)
        });
        all.collect()
    }
}

impl Layout {
    fn frame(&self, mark: Node) -> Option<Bounds> {
        let mut all = self.frames.iter();
        let own = all.clone().find(|it| it.0.is_some() && it.0.as_deref() == mark.get("idx"));
        Some(own.or_else(|| all.rfind(|it| it.1 == role(mark)))?.2)
    }
}

/// What a layout and its master, in this order, put behind a slide.
fn scene(package: &mut Package, parts: &[String]) -> Result<Scene, Unread> {
    let mut scene = Scene { page: Paint::WHITE, ..Scene::default() };
    for part in parts.iter().rev() {
        for theme in package.links(part)?.iter().filter(|link| link.kind == "theme") {
            if package.with(&theme.part, |root| scene.theme.learn(root)).is_err() {
                scene.page = Paint::Unknown;
            }
        }
        package.with(part, |root| {
            scene.learn(root);
            let shapes = root.descendants().filter(|it| it.name() != "grpSp");
            for shape in shapes {
                let paint = scene.theme.of_shape(shape);
                if paint != Paint::Clear {
                    // A slide may move a placeholder, and its fill with it.
                    let bounds = bounds(shape).filter(|_| placeholder(shape).is_none());
                    let bounds = bounds.and_then(|it| drawing::on_slide(shape, it));
                    scene.grounds.push(Ground { paint, bounds, is_opaque: false });
                }
            }
        })?;
    }
    Ok(scene)
}

/// Whether to read a shape, by its role if it is a placeholder.
type Wish = fn(Option<&str>) -> bool;

/// A slide's number changes when slides move.
fn is_own(role: Option<&str>) -> bool {
    role != Some("sldNum")
}

fn placeholder<'a>(shape: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    shape.first_element_child()?.within("ph").next()
}

fn role<'a>(placeholder: Node<'a, 'a>) -> &'a str {
    placeholder.get("type").unwrap_or("body")
}
