//! Steps over a glTF's JSON, before it is given types.

use serde_json::Value;

/// Beyond this, an `f64` no longer holds every integer.
const LARGEST_EXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The items of a list, or none of anything else.
pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The items of the list under `key`.
pub(super) fn items_mut<'a>(owner: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    owner.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// glTF lets an integer be written as `1728.0` or `1.728e3`. Extras are the user's own, and keep their types.
pub(super) fn make_integers_plain(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers_plain),
        Value::Object(fields) => {
            for (key, field) in fields {
                if key != "extras" {
                    make_integers_plain(field);
                }
            }
        }
        Value::Number(number) if number.is_f64() => {
            let is_integer = |own: &f64| own.fract() == 0.0 && own.is_sign_positive() && *own <= LARGEST_EXACT_INTEGER;
            if let Some(whole) = number.as_f64().filter(is_integer) {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// Takes extensions that have been undone off the file's lists of those that it uses.
pub(super) fn forget_extensions(json: &mut Value, is_undone: impl Fn(&str) -> bool) {
    let Some(fields) = json.as_object_mut() else { return };
    for key in ["extensionsUsed", "extensionsRequired"] {
        let Some(names) = fields.get_mut(key).and_then(Value::as_array_mut) else { continue };
        names.retain(|name| !name.as_str().is_some_and(&is_undone));
        if names.is_empty() {
            fields.shift_remove(key);
        }
    }
}
