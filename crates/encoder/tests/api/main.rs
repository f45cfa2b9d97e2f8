//! The encoder on a tiny model that the tests build, and a hub on this machine.

mod damage;
mod hub;
mod tiny;
mod vectors;
