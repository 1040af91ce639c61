/// The key `0007…0007` under the password `pässword`, at a cost of nearly nothing.
package let cheapKeystore =
  #"{"version":3,"address":"3dadfe59f89ad9fdb384c963265de8074185051b","crypto":{"cipher":"aes-128-ctr","cipherparams":{"iv":"00000000000000000000000000000005"},"ciphertext":"e9f34b5b86f9a45afcc1984bf8fa5b0a6431244830478c2d52ac2657742dd145","kdf":"scrypt","kdfparams":{"dklen":32,"n":4,"r":8,"p":1,"salt":"01010101010101010101010101010101"},"mac":"0dbf92fd890a074af33d7814844e8014e0a7eb3eece1c74d5a7e53ce01d44f25"}}"#
package let keystorePassword = "pässword"
package let keystoreAddress = "0x3DADFe59F89Ad9FDb384c963265DE8074185051B"
