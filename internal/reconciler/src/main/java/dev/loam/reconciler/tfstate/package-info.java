/** Reading a Terraform state, for the agent or the controller to take over. Internal to Loam. */
@NullMarked
package dev.loam.reconciler.tfstate;

import org.jspecify.annotations.NullMarked;
