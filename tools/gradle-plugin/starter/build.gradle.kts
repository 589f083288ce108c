plugins {
    id("dev.loam.provider") version "0.3.0"
}

version = "0.1.0"

loam {
    source = "example.com/acme/notes"
}

repositories {
    mavenLocal()
    mavenCentral()
}

dependencies {
    implementation(platform("dev.loam:loam-bom:0.3.0"))
    implementation("dev.loam:loam-sdk-api")
    // As runtimeOnly, a host also adds its commands to the packaged plugin.
    testRuntimeOnly("dev.loam:loam-host-polling")
    testRuntimeOnly("dev.loam:loam-host-terraform")
    testImplementation("dev.loam:loam-sdk-testing")
    testImplementation(platform("org.junit:junit-bom:5.14.4"))
    testImplementation("org.junit.jupiter:junit-jupiter")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
    testRuntimeOnly("org.slf4j:slf4j-simple")
}

tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

tasks.test {
    useJUnitPlatform()
    // Newer JDKs warn about SQLite and Protocol Buffers, which the hosts use in tests.
    if (javaLauncher.get().metadata.languageVersion.canCompileOrRun(24)) {
        jvmArgs("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
    }
}
