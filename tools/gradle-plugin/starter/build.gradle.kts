plugins {
    id("dev.loam.provider") version "0.1.0"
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
    implementation(platform("dev.loam:loam-bom:0.1.0"))
    implementation("dev.loam:loam-sdk-api")
    // As runtimeOnly, a host also adds its commands to the packaged plugin.
    testRuntimeOnly("dev.loam:loam-host-polling")
    testRuntimeOnly("dev.loam:loam-host-terraform")
    testImplementation("dev.loam:loam-sdk-testing")
    testImplementation(platform("org.junit:junit-bom:5.14.4"))
    testImplementation("org.junit.jupiter:junit-jupiter")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

tasks.test {
    useJUnitPlatform()
}
