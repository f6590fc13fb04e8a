//! Worlds of rigid bodies, joints and characters.
