load("@std//private/packages.star", "grant")

def jvm(registries = []):
    """Gives Maven and Gradle their caches and `registries`. Start-up scripts stay read-only."""
    grant("maven", registries, ["~/.m2/settings.xml"])
    grant("gradle", registries, ["~/.gradle/gradle.properties"])
