/**
 * What a provider's author implements. Start at {@link dev.loam.api.Provider} and {@link
 * dev.loam.api.Resource}.
 */
@NullMarked
package dev.loam.api;

import org.jspecify.annotations.NullMarked;
