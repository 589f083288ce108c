/**
 * The controller: it translates objects for the reconciler, and keeps their records in Secrets.
 * Internal to Loam.
 */
@NullMarked
package dev.loam.k8s.controller;

import org.jspecify.annotations.NullMarked;
