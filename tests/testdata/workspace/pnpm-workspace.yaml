packages: ["packages/*"]
linkWorkspacePackages: true
