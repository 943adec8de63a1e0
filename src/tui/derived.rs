//! Results that know what they were derived from, so that nobody has to say when they are out of date.

use std::sync::Arc;

/// A value with the key of its inputs, such as the module's revision. Without a value, it tells when a key changes.
pub struct Derived<K, T = ()> {
    key: Option<K>,
    value: Option<T>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, value: None }
    }
}

impl<K: PartialEq, T> Derived<K, T> {
    /// Takes the key of the inputs as they are now. If that is a new one, it drops the value and says so.
    pub fn rekey(&mut self, key: K) -> bool {
        let is_new = self.key.as_ref() != Some(&key);
        if is_new {
            *self = Self { key: Some(key), value: None };
        }
        is_new
    }

    /// The last key.
    pub fn key(&self) -> Option<&K> {
        self.key.as_ref()
    }

    /// Keeps a value that was derived from `key`.
    pub fn set(&mut self, key: K, value: T) {
        *self = Self { key: Some(key), value: Some(value) };
    }

    /// The value, if it was derived from `key`.
    pub fn get(&self, key: &K) -> Option<&T> {
        self.value.as_ref().filter(|_| self.key() == Some(key))
    }

    /// The value for the last key.
    pub fn latest(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// The value that was derived from `key`, which is then gone.
    pub fn take(&mut self, key: &K) -> Option<T> {
        self.value.take().filter(|_| self.key() == Some(key))
    }
}

/// A shared value as a key, which is equal only to itself.
pub struct ByAddress<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
