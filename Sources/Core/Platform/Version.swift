/// Of pinctl, its helpers and its server, which are released together.
package let productVersion: String = "2.0.0"
