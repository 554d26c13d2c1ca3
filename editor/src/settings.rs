//! The options that an editor would send.

use ra_ap_ide::{
    CompletionConfig, CompletionFieldsToResolve, DiagnosticsConfig, GotoDefinitionConfig, HoverConfig, HoverDocFormat,
    RaFixtureConfig, RenameConfig,
};

pub fn completion() -> CompletionConfig<'static> {
    CompletionConfig {
        enable_postfix_completions: false,
        // It would offer a name that is not in scope, and so hide a failure.
        enable_imports_on_the_fly: false,
        enable_self_on_the_fly: true,
        enable_auto_iter: false,
        enable_auto_await: false,
        enable_private_editable: false,
        enable_term_search: false,
        term_search_fuel: 0,
        full_function_signatures: false,
        callable: None,
        add_colons_to_module: false,
        add_semicolon_to_unit: false,
        snippet_cap: None,
        insert_use: diagnostics().insert_use,
        prefer_no_std: false,
        prefer_prelude: true,
        prefer_absolute: false,
        snippets: Vec::new(),
        limit: None,
        fields_to_resolve: CompletionFieldsToResolve::empty(),
        exclude_flyimport: Vec::new(),
        exclude_traits: &[],
        ra_fixture: RaFixtureConfig::default(),
    }
}

pub fn hover() -> HoverConfig<'static> {
    HoverConfig {
        links_in_hover: false,
        memory_layout: None,
        documentation: true,
        keywords: false,
        format: HoverDocFormat::PlainText,
        max_trait_assoc_items_count: None,
        max_fields_count: Some(5),
        max_enum_variants_count: Some(5),
        max_subst_ty_len: ra_ap_ide::SubstTyLen::Hide,
        show_drop_glue: false,
        ra_fixture: RaFixtureConfig::default(),
    }
}

pub fn definition() -> GotoDefinitionConfig<'static> {
    GotoDefinitionConfig { ra_fixture: RaFixtureConfig::default() }
}

pub fn rename() -> RenameConfig {
    RenameConfig { prefer_no_std: false, prefer_prelude: true, prefer_absolute: false, show_conflicts: true }
}

pub fn diagnostics() -> DiagnosticsConfig {
    DiagnosticsConfig { disable_experimental: true, ..DiagnosticsConfig::test_sample() }
}
