package dev.loam.authoring;

/** Runs {@link FirewallTest} on real hosts, with the cases that only they can show. */
class FirewallIT extends FirewallTest {}
