# The built-in shapes. docs/export.md explains the keys.

google_container_node_pool:
  asset_type: container.googleapis.com/NodePool
  name: //container.googleapis.com/projects/{project}/locations/{location|zone|region}/clusters/{cluster}/nodePools/{name}
  api: container.v1
  # Google's converter writes GKE's 64-bit integers as numbers, and adds these two fields.
  int64_as_number: true
  extra: {cluster: "projects/{project}/global/clusters/{cluster}", location: "{location|zone|region}"}
  moves:
    max_pods_per_node: maxPodsConstraint
    node_count: initialNodeCount
    node_locations: locations
    management.auto_repair: {default: true}
    management.auto_upgrade: {default: true}
    network_config.pod_cidr_overprovision_config.disabled: disable
    node_config: config
    node_config.guest_accelerator: accelerators
    node_config.guest_accelerator.count: acceleratorCount
    node_config.guest_accelerator.type: acceleratorType
    node_config.linux_node_config.hugepages_config: hugepages
    node_config.logging_variant: loggingConfig.variantConfig.variant
    node_config.sole_tenant_config.node_affinity: nodeAffinities
    node_config.oauth_scopes:
      values: &scopes
        bigquery: https://www.googleapis.com/auth/bigquery
        cloud-platform: https://www.googleapis.com/auth/cloud-platform
        cloud-source-repos: https://www.googleapis.com/auth/source.full_control
        cloud-source-repos-ro: https://www.googleapis.com/auth/source.read_only
        compute-ro: https://www.googleapis.com/auth/compute.readonly
        compute-rw: https://www.googleapis.com/auth/compute
        datastore: https://www.googleapis.com/auth/datastore
        logging-write: https://www.googleapis.com/auth/logging.write
        monitoring: https://www.googleapis.com/auth/monitoring
        monitoring-read: https://www.googleapis.com/auth/monitoring.read
        monitoring-write: https://www.googleapis.com/auth/monitoring.write
        pubsub: https://www.googleapis.com/auth/pubsub
        service-control: https://www.googleapis.com/auth/servicecontrol
        service-management: https://www.googleapis.com/auth/service.management.readonly
        sql: https://www.googleapis.com/auth/sqlservice
        sql-admin: https://www.googleapis.com/auth/sqlservice.admin
        storage-full: https://www.googleapis.com/auth/devstorage.full_control
        storage-ro: https://www.googleapis.com/auth/devstorage.read_only
        storage-rw: https://www.googleapis.com/auth/devstorage.read_write
        taskqueue: https://www.googleapis.com/auth/taskqueue
        trace: https://www.googleapis.com/auth/trace.append
        trace-append: https://www.googleapis.com/auth/trace.append
        trace-ro: https://www.googleapis.com/auth/trace.readonly
        useraccounts-ro: https://www.googleapis.com/auth/cloud.useraccounts.readonly
        useraccounts-rw: https://www.googleapis.com/auth/cloud.useraccounts
        userinfo-email: https://www.googleapis.com/auth/userinfo.email
  no_place:
    - deletion_policy
    - managed_instance_group_urls
    - name_prefix
    - node_config.effective_taints
    - operation
    # The built-in description of v1 lacks these.
    - network_config.accelerator_network_profile
    - node_config.host_maintenance_policy
    - node_config.linux_node_config.accurate_time_config

google_container_cluster:
  asset_type: container.googleapis.com/Cluster
  name: //container.googleapis.com/projects/{project}/locations/{location|zone|region}/clusters/{name}
  api: container.v1
  int64_as_number: true
  moves:
    node_pool: {like: google_container_node_pool}
    node_config: {like: google_container_node_pool.node_config}
    location: {default: "{location|zone|region}"}
    network: {default: default, link: "projects/{project}/global/networks/{}"}
    subnetwork: {link: "projects/{project}/regions/{region}/subnetworks/{}"}
    allow_net_admin: autopilot.workloadPolicyConfig.allowNetAdmin
    authenticator_groups_config: {set: {enabled: true}}
    autopilot_privileged_admission: autopilot.privilegedAdmissionConfig
    cluster_autoscaling: autoscaling
    cluster_autoscaling.auto_provisioning_defaults: autoprovisioningNodePoolDefaults
    cluster_autoscaling.auto_provisioning_defaults.disk_size: diskSizeGb
    cluster_autoscaling.auto_provisioning_defaults.oauth_scopes: {values: *scopes}
    cluster_autoscaling.default_compute_class_enabled: defaultComputeClassConfig.enabled
    cluster_autoscaling.enabled: enableNodeAutoprovisioning
    default_max_pods_per_node: defaultMaxPodsConstraint
    effective_labels: resourceLabels
    enable_autopilot: autopilot.enabled
    enable_legacy_abac: {to: legacyAbac.enabled, default: false}
    enable_shielded_nodes: {to: shieldedNodes.enabled, default: true}
    ip_allocation_policy.pod_cidr_overprovision_config.disabled: disable
    maintenance_policy.maintenance_exclusion: {to: window.maintenanceExclusions, key: exclusion_name}
    maintenance_policy.maintenance_exclusion.exclusion_options: maintenanceExclusionOptions
    master_authorized_networks_config: {set: {enabled: true}}
    master_version: currentMasterVersion
    min_master_version: initialClusterVersion
    networking_mode: {to: ipAllocationPolicy.useIpAliases, values: {VPC_NATIVE: true, ROUTES: false}}
    node_locations: locations
    node_pool_defaults.node_config_defaults.logging_variant: loggingConfig.variantConfig.variant
    node_version: currentNodeVersion
    resource_usage_export_config.enable_resource_consumption_metering: consumptionMeteringConfig.enabled
    terraform_labels: resourceLabels
  no_place:
    - deletion_policy
    - deletion_protection
    - fleet.membership_id
    - fleet.membership_location
    - operation
    - remove_default_node_pool
    # The built-in description of v1 lacks these.
    - addons_config.lustre_csi_driver_config.disable_multi_nic
    - addons_config.pod_snapshot_config
    - autopilot_cluster_policy_config
    - secret_sync_config

google_storage_bucket:
  asset_type: storage.googleapis.com/Bucket
  name: //storage.googleapis.com/{name}
  api: storage.v1
  extra: {project: "{project}"}
  moves:
    effective_labels: labels
    enable_object_retention: {to: objectRetention.mode, values: {"true": Enabled, "false": null}}
    lifecycle_rule: lifecycle.rule
    lifecycle_rule.condition.with_state: {to: isLive, values: {LIVE: true, ARCHIVED: false, ANY: null}}
    storage_class: {default: STANDARD}
    terraform_labels: labels
    uniform_bucket_level_access: {to: iamConfiguration.uniformBucketLevelAccess.enabled, default: false}
  no_place:
    - deletion_policy
    - force_destroy
    - lifecycle_rule.condition.send_age_if_zero
    - lifecycle_rule.condition.send_days_since_custom_time_if_zero
    - lifecycle_rule.condition.send_days_since_noncurrent_time_if_zero
    - lifecycle_rule.condition.send_num_newer_versions_if_zero
    - url

google_compute_instance:
  asset_type: compute.googleapis.com/Instance
  name: //compute.googleapis.com/projects/{project}/zones/{zone}/instances/{name}
  api: compute.v1
  moves:
    zone: {default: "{zone}"}
    can_ip_forward: {default: false}
    current_status: status
    deletion_protection: {default: false}
    effective_labels: labels
    instance_encryption_key.kms_key_self_link: kmsKeyName
    instance_id: id
    machine_type: {link: "projects/{project}/zones/{zone}/machineTypes/{}"}
    metadata: metadata.items
    metadata_fingerprint: metadata.fingerprint
    metadata_startup_script: {to: metadata.items, entry: startup-script, order: 1}
    tags: tags.items
    tags_fingerprint: tags.fingerprint
    terraform_labels: labels
    boot_disk: {to: disks, set: {boot: true}}
    boot_disk.auto_delete: {default: true}
    boot_disk.disk_encryption_key_raw: diskEncryptionKey.rawKey
    boot_disk.disk_encryption_key_rsa: diskEncryptionKey.rsaEncryptedKey
    boot_disk.disk_encryption_key_sha256: diskEncryptionKey.sha256
    boot_disk.disk_encryption_service_account: diskEncryptionKey.kmsKeyServiceAccount
    boot_disk.kms_key_self_link: diskEncryptionKey.kmsKeyName
    boot_disk.mode: {default: READ_WRITE}
    boot_disk.source: {link: "projects/{project}/zones/{zone}/disks/{}"}
    boot_disk.initialize_params.image: sourceImage
    boot_disk.initialize_params.size: diskSizeGb
    boot_disk.initialize_params.snapshot: sourceSnapshot
    boot_disk.initialize_params.source_image_encryption_key.kms_key_self_link: kmsKeyName
    boot_disk.initialize_params.source_snapshot_encryption_key.kms_key_self_link: kmsKeyName
    boot_disk.initialize_params.type: {to: diskType, link: "projects/{project}/zones/{zone}/diskTypes/{}"}
    scratch_disk:
      to: disks
      order: 1
      set: {type: SCRATCH, autoDelete: true, initializeParams.diskType: "projects/{project}/zones/{zone}/diskTypes/local-ssd"}
    scratch_disk.size: diskSizeGb
    attached_disk: {to: disks, order: 2}
    attached_disk.disk_encryption_key_raw: diskEncryptionKey.rawKey
    attached_disk.disk_encryption_key_rsa: diskEncryptionKey.rsaEncryptedKey
    attached_disk.disk_encryption_key_sha256: diskEncryptionKey.sha256
    attached_disk.disk_encryption_service_account: diskEncryptionKey.kmsKeyServiceAccount
    attached_disk.kms_key_self_link: diskEncryptionKey.kmsKeyName
    attached_disk.mode: {default: READ_WRITE}
    attached_disk.source: {link: "projects/{project}/zones/{zone}/disks/{}"}
    guest_accelerator.count: acceleratorCount
    guest_accelerator.type: {to: acceleratorType, link: "projects/{project}/zones/{zone}/acceleratorTypes/{}"}
    network_interface.access_config: {set: {type: ONE_TO_ONE_NAT}}
    network_interface.ipv6_access_config: {set: {type: DIRECT_IPV6}}
    network_interface.network: {link: "projects/{project}/global/networks/{}"}
    network_interface.subnetwork: {link: "projects/{subnetwork_project|project}/regions/{region}/subnetworks/{}"}
    reservation_affinity.specific_reservation: "."
    reservation_affinity.type: consumeReservationType
    scheduling: {default: [{}]}
    scheduling.automatic_restart: {default: true}
    service_account.email: {default: default}
    service_account.scopes: {values: *scopes}
  no_place: [allow_stopping_for_update, deletion_policy, desired_status, network_interface.subnetwork_project]

google_compute_network:
  asset_type: compute.googleapis.com/Network
  name: //compute.googleapis.com/projects/{project}/global/networks/{name}
  api: compute.v1
  moves:
    auto_create_subnetworks: {default: true}
    network_firewall_policy_enforcement_order: {default: AFTER_CLASSIC_FIREWALL}
    network_id: id
    numeric_id: id
  no_place: [delete_bgp_always_compare_med, delete_default_routes_on_create, deletion_policy]

google_compute_firewall:
  asset_type: compute.googleapis.com/Firewall
  name: //compute.googleapis.com/projects/{project}/global/firewalls/{name}
  api: compute.v1
  moves:
    allow: allowed
    allow.protocol: IPProtocol
    deny: denied
    deny.protocol: IPProtocol
    disabled: {default: false}
    enable_logging: {to: logConfig.enable, default: false, order: 1}
    log_config: {set: {enable: true}}
    network: {link: "projects/{project}/global/networks/{}"}
    priority: {default: 1000}
  no_place: [deletion_policy]

google_sql_database_instance:
  asset_type: sqladmin.googleapis.com/Instance
  name: //cloudsql.googleapis.com/projects/{project}/instances/{name}
  api: sqladmin.v1beta4
  schema: DatabaseInstance
  moves:
    project: {default: "{project}"}
    region: {default: "{region}"}
    encryption_key_name: diskEncryptionConfiguration.kmsKeyName
    ip_address: ipAddresses
    replica_configuration.password: mysqlReplicaConfiguration.password
    replica_configuration.username: mysqlReplicaConfiguration.username
    settings.activation_policy: {default: ALWAYS}
    settings.availability_type: {default: ZONAL}
    settings.disk_autoresize: {to: storageAutoResize, default: true}
    settings.disk_autoresize_limit: storageAutoResizeLimit
    settings.disk_size: dataDiskSizeGb
    settings.disk_type: dataDiskType
    settings.ip_configuration.ipv4_enabled: {default: true}
    settings.ip_configuration.psc_config.psc_auto_connections.consumer_service_project_id: consumerProject
    settings.pricing_plan: {default: PER_USE}
    settings.version: settingsVersion
  no_place:
    - backupdr_backup
    - clone
    - deletion_policy
    - deletion_protection
    - final_backup_description
    - first_ip_address
    - point_in_time_restore_context
    - private_ip_address
    - public_ip_address
    - restore_backup_context
    - root_password_wo
    - root_password_wo_version
    - settings.effective_availability_type
