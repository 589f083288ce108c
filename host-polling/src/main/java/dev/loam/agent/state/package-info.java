/**
 * What the agent's state holds: records, statuses, approvals and the audit log. Internal to Loam.
 */
@NullMarked
package dev.loam.agent.state;

import org.jspecify.annotations.NullMarked;
