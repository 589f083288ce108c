package dev.loam.it.contract;

class TofuContractIT extends TerraformContractIT {
  @Override
  String program() {
    return "tofu";
  }
}
