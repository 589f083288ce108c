apiVersion: local.loam.dev/v1alpha1
kind: File
metadata:
  name: motd
spec:
  replacementPolicy: DeleteFirst
  forProvider:
    filename: motd.txt
    content: Welcome
    filePermission: "0644"
