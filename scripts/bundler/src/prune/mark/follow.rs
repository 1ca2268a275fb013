//! Following a mention to the nodes that it can mean.

use super::{Liveness, Marker, OpenModule};
use crate::prune::index::{Id, Place};
use crate::prune::mentions::{Context, Mention};
use crate::prune::resolve::Resolution;
use crate::syntax::{ItemKind, Tokens};

/// How a path is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// The path is used as it stands.
    Closed,
    /// More segments may follow, so a module at its end becomes an [`OpenModule`].
    Open,
}

impl<'t> Marker<'t, '_> {
    pub(super) fn follow(&mut self, place: Place, mention: Mention<'t>) {
        let index = self.index;
        match mention {
            Mention::Path(path) => {
                let found = index.resolve(place.module, &path);
                self.follow_path(place, &path, found, Usage::Closed);
            }
            Mention::OpenPath(path) => {
                self.follow_path(place, &path, index.resolve_at(place, &path), Usage::Open);
            }
            Mention::MacroCall(path) => {
                let found = index.resolve_macro(place, &path);
                self.follow_path(place, &path, found, Usage::Closed);
            }
            Mention::Argument(name) => self.follow_argument(place, name),
            Mention::PathFromArgument => {} // It only has to be in `seen`.
            Mention::Object(path) => self.keep_trait_whole(place.module, &path),
            Mention::Member(name) => self.use_member(place.module, name),
            Mention::Override(name) => {
                self.overrides.insert(name);
            }
            Mention::Captured(name) => {
                if let Some(&name) = index.bound_names.get(name.as_str()) {
                    self.follow(place, Mention::Path(vec![name]));
                }
            }
            Mention::NestedModule => {
                let user = place.module;
                for module in index.ancestors(user) {
                    self.open_modules.insert(OpenModule { module, user });
                }
            }
        }
    }

    /// Follows each crate name that was passed to a macro, once some macro in that module makes a
    /// path of an argument. Until then the name is taken for a variable, as `num` is in
    /// `input! { num: usize }`.
    pub(super) fn follow_crates_as_arguments(&mut self) {
        for (place, name) in std::mem::take(&mut self.crates_as_arguments) {
            let in_module = Place::anywhere_in(place.module);
            if self.seen.contains(&(in_module, Mention::PathFromArgument)) {
                self.follow(place, Mention::OpenPath(vec![name]));
            } else {
                self.crates_as_arguments.push((place, name));
            }
        }
    }

    fn follow_argument(&mut self, place: Place, name: &'t str) {
        let found = self.index.resolve_at(place, &[name]);
        let is_crate = |&id: &Id| self.index.nodes[id].crate_root == id;
        if found.targets.iter().any(is_crate) {
            self.crates_as_arguments.push((place, name));
            self.follow_path(place, &[name], found, Usage::Closed);
        } else {
            self.follow_path(place, &[name], found, Usage::Open);
        }
    }

    /// Keeps what has been `found` for `path`, and notes the names in it.
    fn follow_path(&mut self, place: Place, path: &[&'t str], mut found: Resolution, usage: Usage) {
        if let [name] = path {
            if usage == Usage::Closed {
                found.needs.retain(|&id| !self.index.is_module(id)); // A lone name is a variable.
            }
            let witness = self.witness_for(place.module);
            if witness.is_some_and(|it| it.rules_out(self.index, name, &found.targets)) {
                return;
            }
        }
        self.words.extend(path);
        // What looks like a module may be a type of the same name, such as `f64` or a parameter.
        for name in path.iter().skip(1) {
            self.use_member(place.module, name);
        }
        self.keep_resolved(place, path, found, usage);
    }

    /// Keeps what has been `found` for `path`, opens the modules among it and reads the macros.
    pub(super) fn keep_resolved(
        &mut self,
        place: Place,
        path: &[&str],
        found: Resolution,
        usage: Usage,
    ) {
        let index = self.index;
        self.keep_all(found.needs);
        for target in found.targets {
            if index.is_module(target) && usage == Usage::Open {
                self.open_modules.insert(OpenModule {
                    module: target,
                    user: place.module,
                });
            }
            // The names in a macro mean what they mean where it is called.
            if index.defines_macro(target, path) && self.read_macros.insert((place, target)) {
                let item = &index.nodes[target].item;
                let text = match item.kind {
                    ItemKind::MacroRules => item.content(),
                    _ => item.from_keyword,
                };
                self.read(place, text, Context::MacroRules);
            }
        }
    }

    /// Keeps every method of a trait and of its supertraits. A vtable has them, called or not.
    fn keep_trait_whole(&mut self, module: Id, path: &[&'t str]) {
        let index = self.index;
        for id in index.resolve(module, path).targets {
            let node = &index.nodes[id];
            if node.item.kind != ItemKind::Trait || !self.objects.insert(id) {
                continue;
            }
            let later = id + 1..index.nodes.len();
            for member in later.take_while(|&it| index.nodes[it].parent == id) {
                self.keep(member, Liveness::Live);
            }
            let header = node.own_tokens[0];
            for at in 0..header.len() {
                if matches!(header.word_before(at), ":" | "+") {
                    self.keep_trait_whole(node.module, &header.path_starting_at(at));
                }
            }
        }
    }

    fn use_member(&mut self, module: Id, name: &'t str) {
        self.words.insert(name);
        self.members.insert(name);
        let in_module = self.members_by_module.entry(module).or_default();
        in_module.insert(name);
    }
}
