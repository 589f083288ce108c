package dev.loam.authoring;

/** Runs {@link ContractTest} on terraform and tofu. */
class ContractIT extends ContractTest {}
