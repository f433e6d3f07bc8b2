use crate::ffi::{Owned, items, string};
use halation_sys as sys;

/// Which control suits a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// Only text, with no value to set.
    Heading,
    /// 0 or 1.
    Switch,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
}

/// A parameter, as a settings menu shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct MenuEntry {
    /// The name to pass when you set the parameter.
    pub name: String,
    /// The author's label without its decoration. It is empty for a gap or a divider.
    pub label: String,
    /// The `name` of the heading that this entry is under.
    pub group: Option<String>,
    pub kind: ParameterKind,
    pub value: f32,
    pub reset_value: f32,
    pub minimum: f32,
    pub maximum: f32,
    pub step: f32,
    /// A pass reads the parameter.
    pub is_used: bool,
}

pub(crate) fn entries(menu: &Owned<sys::halation_menu>) -> Vec<MenuEntry> {
    // SAFETY: the menu owns its entries.
    unsafe {
        items(|index| sys::halation_menu_at(menu.0, index))
            .map(|each| MenuEntry {
                name: string(each.name),
                label: string(each.label),
                group: (!each.group.is_null()).then(|| string(each.group)),
                kind: match each.kind {
                    sys::HALATION_PARAMETER_HEADING => ParameterKind::Heading,
                    sys::HALATION_PARAMETER_SWITCH => ParameterKind::Switch,
                    sys::HALATION_PARAMETER_INTEGER => ParameterKind::Integer,
                    _ => ParameterKind::Number,
                },
                value: each.value,
                reset_value: each.reset_value,
                minimum: each.minimum,
                maximum: each.maximum,
                step: each.step,
                is_used: each.is_used,
            })
            .collect()
    }
}
