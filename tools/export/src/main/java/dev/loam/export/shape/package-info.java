/**
 * Puts a resource's arguments into the shape that its Google API has, going by the API's discovery
 * document and a few lines of YAML.
 */
@NullMarked
package dev.loam.export.shape;

import org.jspecify.annotations.NullMarked;
