use proc_macro2::Delimiter;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitBool, LitStr, Token};

use crate::syntax::{
    Block, Conditions, Errors, Header, Listed, Selection, Use, UseKind, parse_commas, parse_each, skip_separators,
    unknown,
};

const WORDS: [&str; 8] = ["run", "cleanup", "name", "parallel", "when", "order_by", "unordered", "uses"];

pub struct System<'h> {
    pub header: &'h Header,
    pub signature: Option<Selection>,
    pub name: Option<LitStr>,
    /// Each is the keyword, if it is set to `true`.
    pub parallel: Option<Ident>,
    pub unordered: Option<Ident>,
    pub when: Option<Block>,
    pub order_by: Option<Block>,
    pub run: Option<Block>,
    pub cleanup: Option<Block>,
    /// `run(A, B)`
    pub members: Option<(Ident, Vec<Listed>)>,
    /// Without those that a `#[cfg]` turns off.
    pub uses: Vec<Use>,
    pub conditions: Conditions<'h>,
}

impl<'h> System<'h> {
    pub fn parse(header: &'h Header) -> syn::Result<Self> {
        let selection = Selection::parse(header.signature.as_ref(), header.group.clone())?;
        let mut system = Self {
            header,
            signature: Some(selection).filter(|selection| !selection.entries.is_empty() || selection.group.is_some()),
            name: None,
            parallel: None,
            unordered: None,
            when: None,
            order_by: None,
            run: None,
            cleanup: None,
            members: None,
            uses: Vec::new(),
            conditions: Conditions::new(header),
        };
        header.parse_body("run { … }", &mut |input| system.parse_items(input))?;
        Ok(system)
    }

    fn parse_items(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let (mut seen, mut errors) = (Vec::new(), Errors::default());
        parse_each(input, &mut |input| {
            // Doc comments on a block are for its reader.
            for attr in &syn::Attribute::parse_outer(input)? {
                if !attr.path().is_ident("doc") {
                    errors.at(attr, "attributes go before the system's name");
                }
            }
            let word = Ident::parse_any(input).map_err(|error| {
                syn::Error::new(
                    error.span(),
                    format!("expected one of `{}`; code goes in `run {{ … }}`", WORDS.join("`, `")),
                )
            })?;
            if seen.contains(&word) {
                errors.at(&word, format!("`{}` has `{word}` twice; merge them into one", self.header.name));
            }
            seen.push(word.clone());
            self.parse_item(word, input)?;
            skip_separators(input)
        })?;
        errors.finish()
    }

    fn parse_item(&mut self, word: Ident, input: ParseStream<'_>) -> syn::Result<()> {
        match word.to_string().as_str() {
            "run" if input.peek(syn::token::Paren) => self.members = Some((word, Listed::parse_list(input)?)),
            "run" => self.run = Some(Block::parse(word, input)?),
            "cleanup" => self.cleanup = Some(Block::parse(word, input)?),
            "when" => self.when = Some(Block::parse(word, input)?),
            "order_by" => self.order_by = Some(Block::parse(word, input)?),
            "name" => self.name = Some(value(&word, "\"text\"", input)?),
            "parallel" => self.parallel = value::<LitBool>(&word, "true", input)?.value.then_some(word),
            "unordered" => self.unordered = value::<LitBool>(&word, "true", input)?.value.then_some(word),
            "uses" if input.cursor().group(Delimiter::Brace).is_some() => {
                let entries;
                syn::braced!(entries in input);
                let entry = |input: ParseStream<'_>| Ok((syn::Attribute::parse_outer(input)?, Use::parse(input)?));
                for (attrs, entry) in parse_commas(&entries, entry)? {
                    if self.conditions.keeps(&attrs)? {
                        self.uses.push(entry);
                    }
                }
            }
            "uses" => return Err(syn::Error::new(word.span(), "`uses` takes a block: `uses { rules: Rules }`")),
            _ => return Err(unknown("property", &word, &WORDS)),
        }
        Ok(())
    }

    /// Its name in messages.
    pub fn title(&self) -> &Ident {
        &self.header.name
    }

    pub fn views(&self) -> impl Iterator<Item = &Selection> {
        self.uses.iter().filter_map(|entry| if let UseKind::View(view) = &entry.kind { Some(view) } else { None })
    }

    /// Its windows on other entities: every view and every join. Both obey the same rules.
    pub fn windows(&self) -> Vec<&Selection> {
        let mut windows = Vec::new();
        if let Some(signature) = &self.signature {
            signature.add_joined(&mut windows);
        }
        for view in self.views() {
            windows.push(view);
            view.add_joined(&mut windows);
        }
        windows
    }

    /// The signature, and the windows.
    pub fn selections(&self) -> Vec<&Selection> {
        let mut selections = self.windows();
        if let Some(signature) = &self.signature {
            selections.insert(0, signature);
        }
        selections
    }

    /// The resources, each with whether it is written.
    pub fn resources(&self) -> impl Iterator<Item = (&syn::Type, bool)> {
        self.uses.iter().filter_map(|entry| match &entry.kind {
            UseKind::Resource { ty, mutable, .. } => Some((ty, *mutable)),
            UseKind::Watch(ty) => Some((ty, false)),
            _ => None,
        })
    }

    pub fn world(&self) -> Option<&syn::Type> {
        self.uses.iter().find_map(|entry| if let UseKind::World(ty) = &entry.kind { Some(ty) } else { None })
    }
}

fn value<T: Parse>(word: &Ident, example: &str, input: ParseStream<'_>) -> syn::Result<T> {
    let parsed = input.parse::<Token![=]>().and_then(|_| input.parse());
    parsed.map_err(|_| syn::Error::new(word.span(), format!("`{word}` takes a literal: `{word} = {example}`")))
}
