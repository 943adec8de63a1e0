//! What a user is working on: marks, history, reloads and exports.
