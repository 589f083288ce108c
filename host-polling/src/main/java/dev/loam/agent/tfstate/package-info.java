/** The ways between a Terraform state and the agent. */
@NullMarked
package dev.loam.agent.tfstate;

import org.jspecify.annotations.NullMarked;
