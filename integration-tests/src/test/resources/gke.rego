package gke

clusters contains asset if {
	some asset in input
	asset.asset_type == "container.googleapis.com/Cluster"
}

pools contains asset if {
	some asset in input
	asset.asset_type == "container.googleapis.com/NodePool"
}

deny contains sprintf("%s uses legacy ABAC", [asset.name]) if {
	some asset in clusters
	asset.resource.data.legacyAbac.enabled
}

deny contains sprintf("%s has public nodes", [asset.name]) if {
	some asset in clusters
	not asset.resource.data.privateClusterConfig.enablePrivateNodes
}

deny contains sprintf("%s is not upgraded", [asset.name]) if {
	some asset in pools
	not asset.resource.data.management.autoUpgrade
}
